Point = Struct.new(:x, :y)

class Echo
  def method_missing(name, *arguments)
    "#{name}(#{arguments.join(', ')})"
  end
end

p [Point.new(2, 1), Point.new(1, 2)].min_by(&:x)
puts Echo.new.anything(1, :two), (1..25).reduce(:*)
p 'the quick brown fox'.scan(/\w+/).group_by(&:size)
counter = Enumerator.new { |out| 1.step { |number| out << number } }
p Array.new(3) { counter.next }
puts java.util.TreeSet.new([3, 1, 2]).to_s
begin
  Integer('none')
rescue ArgumentError => error
  puts error.message
end
