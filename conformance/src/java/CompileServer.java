import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/**
 * Runs one javac task for each request on standard input, and replies on standard output.
 *
 * A byte string is a length and its bytes, and a list is a count and its items. A request is four lists of paths: the
 * sources, the class path, and two parts of the source path, of which the second supplies only named packages.
 * A reply is a list of errors (source, message) and a list of class files (source, binary name, bytes).
 */
class CompileServer {
    static final DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    static final DataOutputStream replies = new DataOutputStream(new BufferedOutputStream(System.out));
    static final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    /** Shared by all tasks, because it caches the index of the class library and of each jar. */
    static final StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);

    public static void main(String[] args) throws IOException {
        while (true) {
            List<Path> sources;
            try {
                sources = readPaths();
            } catch (EOFException end) {
                return;
            }
            compile(sources, readPaths(), readPaths(), readPaths());
            replies.flush();
        }
    }

    static void compile(List<Path> sources, List<Path> classPath, List<Path> sourcePath, List<Path> packageRoots)
            throws IOException {
        var errors = new ArrayList<String[]>();
        var outputs = new ArrayList<ClassOutput>();
        var searched = new ArrayList<>(sourcePath);
        searched.addAll(packageRoots);
        files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, searched);
        DiagnosticListener<JavaFileObject> listener = diagnostic -> {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                errors.add(new String[] {getPath(diagnostic.getSource()), diagnostic.toString()});
            }
        };
        var options = List.of("-proc:none", "-nowarn", "-Xmaxerrs", "10000");
        var units = sources.stream().map(path -> new SourceInput(path, null)).toList();
        try {
            compiler.getTask(new StringWriter(), new TaskFiles(sourcePath, outputs), listener, options, null, units).call();
        } catch (RuntimeException failure) {
            errors.add(new String[] {"", failure.toString()});
        }
        replies.writeInt(errors.size());
        for (String[] error : errors) {
            writeText(error[0]);
            writeText(error[1]);
        }
        replies.writeInt(outputs.size());
        for (ClassOutput output : outputs) {
            writeText(output.source);
            writeText(output.binaryName);
            writeBytes(output.bytes.toByteArray());
        }
    }

    static String getPath(FileObject source) {
        return source instanceof SourceInput input ? input.path.toString() : "";
    }

    static List<Path> readPaths() throws IOException {
        var paths = new ArrayList<Path>();
        for (int count = requests.readInt(); count > 0; count--) {
            paths.add(Path.of(new String(requests.readNBytes(requests.readInt()), StandardCharsets.UTF_8)));
        }
        return paths;
    }

    static void writeText(String text) throws IOException {
        writeBytes(text.getBytes(StandardCharsets.UTF_8));
    }

    static void writeBytes(byte[] bytes) throws IOException {
        replies.writeInt(bytes.length);
        replies.write(bytes);
    }

    /** A UTF-8 source file, without the byte order mark that javac would reject. */
    static class SourceInput extends SimpleJavaFileObject {
        final Path path;
        final String binaryName;

        SourceInput(Path path, String binaryName) {
            super(path.toUri(), Kind.SOURCE);
            this.path = path;
            this.binaryName = binaryName;
        }

        @Override public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            String text = Files.readString(path);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        }

        @Override public long getLastModified() {
            return path.toFile().lastModified();
        }
    }

    static class ClassOutput extends SimpleJavaFileObject {
        final String source;
        final String binaryName;
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        ClassOutput(String source, String binaryName) {
            super(java.net.URI.create("memory:/output.class"), Kind.CLASS);
            this.source = source;
            this.binaryName = binaryName;
        }

        @Override public OutputStream openOutputStream() {
            return bytes;
        }
    }

    /** Keeps class files in memory, and hides module declarations: a case runs on the class path. */
    static class TaskFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
        final List<Path> unnamedPackageRoots;
        final List<ClassOutput> outputs;

        TaskFiles(List<Path> unnamedPackageRoots, List<ClassOutput> outputs) {
            super(files);
            this.unnamedPackageRoots = unnamedPackageRoots;
            this.outputs = outputs;
        }

        @Override public Iterable<JavaFileObject> list(
                Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
            var listed = super.list(location, packageName, kinds, recurse);
            if (location != StandardLocation.SOURCE_PATH) return listed;
            var visible = new ArrayList<JavaFileObject>();
            for (JavaFileObject file : listed) {
                Path path = files.asPath(file);
                if (!packageName.isEmpty() || unnamedPackageRoots.contains(path.getParent())) {
                    visible.add(new SourceInput(path, files.inferBinaryName(location, file)));
                }
            }
            return visible;
        }

        @Override public String inferBinaryName(Location location, JavaFileObject file) {
            return file instanceof SourceInput input ? input.binaryName : super.inferBinaryName(location, file);
        }

        @Override public JavaFileObject getJavaFileForInput(Location location, String name, JavaFileObject.Kind kind)
                throws IOException {
            return location == StandardLocation.SOURCE_PATH ? null : super.getJavaFileForInput(location, name, kind);
        }

        @Override public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject source) {
            outputs.add(new ClassOutput(getPath(source), name));
            return outputs.get(outputs.size() - 1);
        }
    }
}
