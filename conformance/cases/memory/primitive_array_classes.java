/** An array class of a primitive type outlives a collection that finds no array of it. */
class Main {
    public static void main(String[] args) {
        for (int round = 0; round < 3; round++) {
            System.out.println(new float[round].getClass().getName() + new short[round].getClass().getName());
            System.gc();
            System.out.println(new java.util.BitSet[round].getClass().getName());
        }
    }
}
