import java.io.*;
import java.math.*;
import java.nio.file.*;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

public class Main {
    static void check(Object got, String want) {
        if (!got.toString().equals(want)) throw new AssertionError(got + " is not " + want);
    }

    public static void main(String[] args) throws Exception {
        if (System.getProperty("ONLINE_JUDGE") == null) System.setIn(new FileInputStream("in.txt"));
        check(String.format("%.2f %,d", 1.5, 1234), "1.50 1,234");
        check(new DecimalFormat("0.0").format(2.5) + String.format(Locale.GERMANY, " %.1f", 2.5), "2.5 2,5");
        check("中".getBytes().length, "3");
        check(LocalDate.of(2024, 2, 28).plusDays(1).atStartOfDay(ZoneId.of("Asia/Shanghai")).toInstant(), "2024-02-28T16:00:00Z");
        check(new SimpleDateFormat("yyyy EEEE HH").format(new Date(0)), "1970 Thursday 00");
        check(IntStream.range(0, 100).parallel().boxed().collect(Collectors.toSet()).size(), "100");
        check(BigInteger.valueOf(97).isProbablePrime(20) && BigInteger.TEN.pow(30).nextProbablePrime().signum() > 0, "true");
        check(new java.awt.Point(3, 4).distance(0, 0), "5.0");
        check(new java.awt.geom.Line2D.Double(0, 0, 1, 1).intersectsLine(0, 1, 1, 0), "true");
        check(new java.awt.Polygon(new int[] {0, 4, 0}, new int[] {0, 0, 4}, 3).contains(1, 1), "true");
        check(Files.readAllLines(Paths.get("/dev/stdin")), "[20 22]");
        System.err.println(UUID.randomUUID() + " " + new java.security.SecureRandom().nextInt() + " " + LocalDateTime.now());
        ExecutorService workers = Executors.newFixedThreadPool(4);
        check(workers.submit(() -> 1).get(), "1");
        workers.shutdown();

        StringTokenizer words = new StringTokenizer(new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in))).readLine());
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
        out.println(new BigInteger(words.nextToken()).add(new BigInteger(words.nextToken())));
        out.close();
        System.exit(0);
    }
}
