// options: -Xmx64m
// Allocates 2 GB, in arrays and in small cyclic objects, while a changing part stays alive.
class Main {
    static class Node { Node partner; long[] payload; int serial; }

    public static void main(String[] args) {
        Node[] alive = new Node[2048];
        long allocated = 0, checksum = 0;
        for (int serial = 0; allocated < 2L << 30; serial++) {
            Node node = new Node();
            node.partner = new Node();
            node.partner.partner = node;
            node.serial = serial;
            node.payload = new long[serial % 4099 == 0 ? 1 << 18 : 1 + serial % 1024];
            node.payload[node.payload.length - 1] = serial;
            allocated += 8L * node.payload.length;
            int slot = serial * 31 % alive.length;
            Node old = alive[slot];
            if (old != null) {
                if (old.partner.partner != old || old.payload[old.payload.length - 1] != old.serial) throw new AssertionError();
                checksum = checksum * 31 + old.serial;
            }
            alive[slot] = node;
        }
        System.out.println(allocated);
        System.out.println(checksum);
    }
}
