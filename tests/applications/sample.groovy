import groovy.json.JsonOutput
import groovy.transform.Canonical

@Canonical class Point { int x, y; Point plus(Point other) { new Point(x + other.x, y + other.y) } }
class Echo { def methodMissing(String name, arguments) { "$name(${arguments.join(', ')})" } }

println new Point(1, 2) + new Point(3, 4)
println new Echo().anything(1, 'two')
println((1..20).findAll { it % 3 == 0 }.collect { it**it }.groupBy { it.toString().size() })
String.metaClass.shout = { -> delegate.toUpperCase() + '!' }
println 'dynamic'.shout()
println JsonOutput.toJson([list: [1, 2.5, null], text: 'a"b'])
