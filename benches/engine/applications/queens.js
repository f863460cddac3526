// Closures, arrays, objects and JSON.
function queens(size, placed) {
  if (placed.length === size) return 1;
  var count = 0;
  for (var column = 0; column < size; column++) {
    var isSafe = placed.every(function (other, row) {
      return other !== column && Math.abs(other - column) !== placed.length - row;
    });
    if (isSafe) count += queens(size, placed.concat([column]));
  }
  return count;
}
var people = [];
for (var i = 0; i < 3000; i++) people.push({ name: "p" + (i * 7919 % 3001), age: i % 90 });
people = JSON.parse(JSON.stringify(people)).sort(function (a, b) { return a.name < b.name ? -1 : 1; });
print(queens(8, []), people[100].name);
