// javac picks the overload from static types; §5.4.6 picks the override from the receiver's class.
class Main {
    static class Animal {
        String meet(Animal other) { return "animal meets animal"; }
        String meet(Dog other) { return "animal meets dog"; }
        static String kind() { return "static animal"; }
        private String secret() { return "private animal"; }
        String tell() { return secret(); }
        Object covariant() { return "object"; }
    }
    static class Dog extends Animal implements Comparable<Dog> {
        String meet(Animal other) { return "dog meets animal"; }
        String meet(Puppy other) { return "dog meets puppy"; }
        static String kind() { return "static dog"; }
        String secret() { return "dog's own"; }
        String covariant() { return "string"; }
        public int compareTo(Dog other) { return 4; }
    }
    static class Puppy extends Dog { String meet(Dog other) { return super.meet(other); } }

    static String pick(long value) { return "long"; }
    static String pick(Integer value) { return "Integer"; }
    static String pick(Object... values) { return "varargs"; }

    public static void main(String[] args) {
        Puppy puppy = new Puppy();
        Dog dog = puppy;
        Animal animal = puppy;
        String[] results = {
            animal.meet(animal), animal.meet(dog), animal.meet(puppy), dog.meet(puppy), animal.kind(), dog.kind(),
            animal.tell(), animal.secret(), dog.secret(), (String) animal.covariant(), pick(1), pick((Integer) 1), pick(1.0),
        };
        for (String result : results) System.out.println(result);
        Comparable raw = dog;
        System.out.println(raw.compareTo(dog));
        try { raw.compareTo("text"); } catch (ClassCastException e) { System.out.println("the bridge casts"); }
    }
}
