import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.util.CheckClassAdapter;

/** ASM's CheckClassAdapter, as a command for `refjvm diff --verifier`. It reports some faults only by printing them. */
class AsmVerifier {
    public static void main(String[] args) throws Exception {
        var loader = new URLClassLoader(new URL[] {Path.of("classes").toUri().toURL()});
        var faults = new StringWriter();
        CheckClassAdapter.verify(new ClassReader(Files.readAllBytes(Path.of(args[0]))), loader, false, new PrintWriter(faults));
        if (!faults.toString().isEmpty()) throw new VerifyError(faults.toString());
    }
}
