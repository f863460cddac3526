// The packages that a loader knows, after the bootstrap loader has defined a proxy in a module that has no location.
import java.lang.reflect.Proxy;
import java.util.*;

class Main {
    public static void main(String[] args) {
        Proxy.newProxyInstance(null, new Class<?>[] { Runnable.class }, (proxy, method, arguments) -> null);
        List<Package> packages = Arrays.asList(Package.getPackages());
        System.out.println(packages.contains(null) + " " + packages.contains(List.class.getPackage()) + " " + List.class.getPackage().isSealed());
    }
}
