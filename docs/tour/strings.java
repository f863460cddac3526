class Other { static String word = "pool"; }

class Main {
    public static void main(String[] args) {
        String made = new String(new char[] {'p', 'o', 'o', 'l'});
        System.out.println("pool" == Other.word);
        System.out.println("pool" == made);
        System.out.println("pool" == made.intern());
    }
}
