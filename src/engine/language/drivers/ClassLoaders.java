// Runs a Java program on many inputs, with a fresh class loader for each. `batch.rs` describes what is
// read and written.

package hideseek;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

public final class ClassLoaders {
    private static final File INPUT = new File(".batch-input");
    private static final File OUTPUT = new File(".batch-output");
    private static final File ERRORS = new File(".batch-errors");

    /** The program's classes use these in place of the members of the same name in the JDK. */
    private static final Set<String> REDIRECTED = Set.of(
        "java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out",
        "java/io/FileDescriptor.err");
    public static FileDescriptor in;
    public static FileDescriptor out;
    public static FileDescriptor err;

    /** An input may take this many times its CPU time in real time, since a busy machine makes it wait. */
    private static final long WALL_STRETCH = 8;

    private static volatile Run current;

    private ClassLoaders() {}

    public static void exit(int code) {
        current.end(code);
        throw new Error("the program has exited");
    }

    /** The user and system time of this process, which the kernel gives in hundredths of a second. */
    private static long cpuMilliseconds() throws IOException {
        String stat = new String(Files.readAllBytes(new File("/proc/self/stat").toPath()), StandardCharsets.ISO_8859_1);
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return 10 * (Long.parseLong(fields[11]) + Long.parseLong(fields[12]));
    }

    /** The arguments are the program's class path and the class to start. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        InputStream inputs = System.in;
        OutputStream results = new FileOutputStream(FileDescriptor.out);
        StringBuilder line = new StringBuilder();
        for (int next = inputs.read(); next >= ' '; next = inputs.read()) {
            line.append((char) next);
        }
        String[] header = line.toString().split(" ");
        long milliseconds = Long.parseLong(header[0]);
        long most = Long.parseLong(header[1]);
        Classes classes = new Classes(arguments[0]);
        int files = new File(".").list().length + 3;
        for (int index = 2; index < header.length; index++) {
            // To cut a file to nothing makes some file systems write it to the disk, so new ones are made.
            for (File file : new File[] {INPUT, OUTPUT, ERRORS}) {
                Files.deleteIfExists(file.toPath());
            }
            Files.write(INPUT.toPath(), inputs.readNBytes(Integer.parseInt(header[index])));
            Run run = new Run(classes, arguments[1]);
            boolean ended = run.complete(milliseconds);
            if (!ended || OUTPUT.length() + ERRORS.length() > most || new File(".").list().length != files) {
                break;
            }
            run.report(results);
        }
        // Threads and shutdown hooks that the program left behind must not keep this process alive.
        Runtime.getRuntime().halt(0);
    }

    /** The program's threads on one input. */
    private static final class Run extends ThreadGroup implements Runnable {
        private final ClassLoader loader;
        private final String entry;
        private boolean hasEnded;
        private int code;
        private int outputSize;
        private int errorsSize;

        Run(Classes classes, String entry) {
            super("main");
            this.loader = new Loader(classes);
            this.entry = entry;
        }

        /** Returns whether all of its threads ended in time. */
        boolean complete(long milliseconds) throws IOException, InterruptedException {
            try (FileInputStream input = new FileInputStream(INPUT);
                    FileOutputStream output = new FileOutputStream(OUTPUT, true);
                    FileOutputStream errors = new FileOutputStream(ERRORS, true)) {
                in = input.getFD();
                out = output.getFD();
                err = errors.getFD();
                System.setIn(new BufferedInputStream(input));
                System.setOut(new PrintStream(new BufferedOutputStream(output), true));
                System.setErr(new PrintStream(new BufferedOutputStream(errors), true));
                current = this;
                long deadline = System.nanoTime() + milliseconds * WALL_STRETCH * 1_000_000;
                long cpuDeadline = cpuMilliseconds() + milliseconds;
                Thread main = new Thread(this, this, "main");
                main.setContextClassLoader(loader);
                main.start();
                Thread[] alive = new Thread[1];
                while (enumerate(alive) > 0) {
                    long left = Math.min((deadline - System.nanoTime()) / 1_000_000, cpuDeadline - cpuMilliseconds());
                    // A real run would not wait for a daemon, and here it cannot be stopped.
                    if (left <= 0 || alive[0].isDaemon()) {
                        return false;
                    }
                    alive[0].join(left);
                }
                end(0);
                return true;
            }
        }

        @Override
        public void run() {
            try {
                Method main = Class.forName(entry, false, loader).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
            } catch (InvocationTargetException | ClassNotFoundException | NoSuchMethodException
                    | IllegalAccessException failure) {
                end(1);
            }
        }

        @Override
        public void uncaughtException(Thread thread, Throwable failure) {
            end(1);
        }

        /** What is printed after this, as by a `finally` around `System.exit`, does not count. */
        synchronized void end(int exitCode) {
            if (!hasEnded) {
                hasEnded = true;
                code = exitCode & 255;
                outputSize = (int) OUTPUT.length();
                errorsSize = (int) ERRORS.length();
            }
        }

        synchronized void report(OutputStream results) throws IOException {
            String header = String.join(
                " ", Integer.toString(code), Integer.toString(outputSize), Integer.toString(errorsSize));
            results.write(header.concat("\n").getBytes(StandardCharsets.US_ASCII));
            results.write(Files.readAllBytes(OUTPUT.toPath()), 0, outputSize);
            results.write(Files.readAllBytes(ERRORS.toPath()), 0, errorsSize);
        }
    }

    /** Defines the program's classes anew, so that their static fields start afresh. */
    private static final class Loader extends ClassLoader {
        private final Classes classes;

        Loader(Classes classes) {
            super(ClassLoader.getPlatformClassLoader());
            this.classes = classes;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(ClassLoaders.class.getName())) {
                return ClassLoaders.class;
            }
            byte[] bytes = classes.get(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** The program's class files, each read and redirected once. */
    private static final class Classes {
        private final URLClassLoader finder;
        private final Map<String, byte[]> known = new HashMap<>();

        Classes(String classPath) throws IOException {
            String[] paths = classPath.split(":");
            URL[] urls = new URL[paths.length];
            for (int index = 0; index < paths.length; index++) {
                urls[index] = new File(paths[index]).toURI().toURL();
            }
            finder = new URLClassLoader(urls, null);
        }

        synchronized byte[] get(String name) throws ClassNotFoundException {
            if (!known.containsKey(name)) {
                URL url = finder.findResource(name.replace('.', '/').concat(".class"));
                if (url == null) {
                    throw new ClassNotFoundException(name);
                }
                try (InputStream file = url.openStream()) {
                    known.put(name, redirect(file.readAllBytes()));
                } catch (IOException cause) {
                    throw new ClassNotFoundException(name, cause);
                }
            }
            return known.get(name);
        }
    }

    /**
     * Adds this class to a class file's constant pool, and makes it the owner of the redirected members.
     * A security manager could catch `System.exit` too, but Java 24 has none.
     */
    private static byte[] redirect(byte[] file) throws IOException {
        final int text = 1, longNumber = 5, doubleNumber = 6, type = 7, field = 9, method = 10;
        // These are the sizes of the constants by their tags, from section 4.4 of the JVM's specification.
        final int[] sizes = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
        final int countOffset = 8;
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(countOffset);
        int[] offsets = new int[count];
        String[] texts = new String[count];
        int end = countOffset + 2;
        for (int index = 1; index < count; index++) {
            int tag = file[end];
            offsets[index] = end;
            if (tag == text) {
                int length = bytes.getChar(end + 1);
                texts[index] = new String(file, end + 3, length, StandardCharsets.UTF_8);
                end += length;
            } else if (tag == longNumber || tag == doubleNumber) {
                index++;
            }
            end += sizes[tag];
        }
        for (int offset : offsets) {
            if (file[offset] == field || file[offset] == method) {
                String owner = texts[bytes.getChar(offsets[bytes.getChar(offset + 1)] + 1)];
                String name = texts[bytes.getChar(offsets[bytes.getChar(offset + 3)] + 1)];
                if (REDIRECTED.contains(String.join(".", owner, name))) {
                    bytes.putChar(offset + 1, (char) (count + 1));
                }
            }
        }
        bytes.putChar(countOffset, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(changed);
        writer.write(file, 0, end);
        writer.writeByte(text);
        writer.writeUTF(ClassLoaders.class.getName().replace('.', '/'));
        writer.writeByte(type);
        writer.writeShort(count);
        writer.write(file, end, file.length - end);
        return changed.toByteArray();
    }
}
