import java.io.*;
import java.nio.file.*;
import java.util.*;

/**
 * The hook of the JVM's snapshots: see sandbox.Snapshot. As an agent, it runs before the
 * launcher looks for the program, and is gone from the stack when that starts.
 */
public final class CairnSnapshot {
    /**
     * Does once what a program is going to do, since the first time is slow. Anything more
     * would add to the program's time.
     */
    public static void premain(String parts) throws Exception {
        if (parts.contains("lambda")) {
            Runnable nothing = () -> {};
            nothing.run();
        }
        if (parts.contains("concat")) {
            String joined = parts.length() + " " + parts;
        }
        if (parts.contains("scanner")) {
            Scanner in = new Scanner(new ByteArrayInputStream("1 2 a\nb\n".getBytes()));
            in.nextInt();
            in.nextLong();
            in.next();
            in.nextLine();
            in.hasNext();
        }
        if (parts.contains("format")) {
            new PrintStream(new ByteArrayOutputStream()).printf("%d %s %.2f%n", 1, parts, 0.5);
        }
        if (parts.contains("javac")) {
            String[] args = {"-encoding", "UTF-8", "-proc:none", "-nowarn", "-d", ".", "../program/CairnSnapshot.java"};
            Class<?> javac = Class.forName("com.sun.tools.javac.Main");
            for (int i = 0; i < 3; i++) {
                javac.getMethod("compile", String[].class).invoke(null, (Object) args);
            }
            Thread.sleep(30); // or every copy would compile the same hot methods
        }
        Files.createSymbolicLink(Paths.get("mark"), Paths.get("cairn-snapshot"));
    }
}

/** Is never run. It takes javac through what students' programs have. */
class Typical implements Comparable<Typical> {
    static final long MODULUS = 1_000_000_007L;
    final int[][] grid = new int[2][2];

    @Override
    public int compareTo(Typical other) {
        return Integer.compare(grid[0][0], other.grid[0][0]);
    }

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer words = new StringTokenizer(in.readLine().trim());
        Map<String, List<Long>> groups = new HashMap<>();
        Deque<Typical> queue = new ArrayDeque<>();
        StringBuilder out = new StringBuilder();
        while (words.hasMoreTokens() && !queue.isEmpty()) {
            try {
                long value = Long.parseLong(words.nextToken()) % MODULUS;
                groups.computeIfAbsent(args[0], key -> new ArrayList<>()).add(Math.max(value, 0));
            } catch (NumberFormatException e) {
                break;
            }
        }
        for (var group : groups.entrySet()) {
            Collections.sort(group.getValue());
            switch (group.getKey().charAt(0)) {
                case 'a': out.append(group.getValue().size() > 1 ? 1.5 : -1).append('\n'); break;
                default: Arrays.sort(args);
            }
        }
        System.out.println(out);
    }
}
