import org.apache.bcel.Repository;
import org.apache.bcel.classfile.ClassParser;
import org.apache.bcel.classfile.JavaClass;
import org.apache.bcel.verifier.VerificationResult;
import org.apache.bcel.verifier.Verifier;
import org.apache.bcel.verifier.VerifierFactory;

/** BCEL's JustIce, as a command for `refjvm diff --verifier`. */
class BcelVerifier {
    public static void main(String[] args) throws Exception {
        JavaClass parsed = new ClassParser(args[0]).parse();
        Repository.addClass(parsed);
        Verifier verifier = VerifierFactory.getVerifier(parsed.getClassName());
        require(verifier.doPass1());
        require(verifier.doPass2());
        for (int method = 0; method < parsed.getMethods().length; method++) {
            require(verifier.doPass3a(method));
            require(verifier.doPass3b(method));
        }
    }

    static void require(VerificationResult result) {
        if (result.getStatus() != VerificationResult.VERIFIED_OK) throw new VerifyError(result.getMessage());
    }
}
