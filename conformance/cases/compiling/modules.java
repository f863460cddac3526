// §3.16: classes belong to modules, whose descriptors decide access.
class Main {
    public static void main(String[] args) throws Exception {
        Module base = Object.class.getModule(), own = Main.class.getModule();
        System.out.println(base.getName() + " " + own.isNamed() + " " + int[].class.getModule().getName());
        System.out.println(base.isExported("java.lang") + " " + base.isExported("jdk.internal.misc", own) + " " + base.isOpen("java.lang", own));
        System.out.println(own.canRead(base) + " " + base.canRead(own));
        Module sql = java.sql.Date.class.getModule();
        System.out.println(sql.getName() + " " + sql.getClassLoader().getName() + " " + (sql.getLayer() == ModuleLayer.boot()));
        System.out.println(sql.getDescriptor().requires().stream().map(r -> r.name()).sorted().toList());
        try {
            String.class.getDeclaredField("value").setAccessible(true);
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getName());
        }
        try {
            Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null);
        } catch (IllegalAccessException e) {
            System.out.println(e.getClass().getName());
        }
    }
}
