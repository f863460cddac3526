import java.lang.classfile.ClassFile;
import java.nio.file.Path;

/** The verifier of the JDK's class-file API (Java 24 or later), as a command for `refjvm diff --verifier`. */
class JdkVerifier {
    public static void main(String[] args) throws Exception {
        var errors = ClassFile.of().verify(Path.of(args[0]));
        if (!errors.isEmpty()) throw errors.getFirst();
    }
}
