class Animal {
    String meet(Animal other) { return "an animal meets an animal"; }
    String meet(Dog other) { return "an animal meets a dog"; }
}

class Dog extends Animal {
    String meet(Animal other) { return "a dog meets an animal"; }
}

class Main {
    public static void main(String[] args) {
        Animal one = new Dog(), other = new Dog();
        System.out.println(one.meet(other));
    }
}
