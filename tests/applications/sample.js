function memoize(compute) {
    var known = {};
    return function (n) { return n in known ? known[n] : (known[n] = compute(n)); };
}
var fibonacci = memoize(function (n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); });
print(fibonacci(70), 0.1 + 0.2, (255).toString(16), new Date(0).toISOString());
print(JSON.stringify("a1b22c333".match(/\d+/g).map(Number).sort(function (a, b) { return b - a; })));
var thread = new java.lang.Thread(function () { print("from a thread"); });
thread.start();
thread.join();
try { null.property; } catch (error) { print(error.name); }
