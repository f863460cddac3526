interface Greeter { String greet(); }

class Base { String name() { return "base"; } }

class Main extends Base {
    private String secret() { return "secret"; }
    String name() { return super.name(); }

    public static void main(String[] args) {
        Main main = new Main();
        Greeter greeter = main::secret;
        System.out.println(String.join(" ", main.name(), main.secret(), greeter.greet()));
    }
}
