// Expected verdict: RE. A long cannot hold piles from 2^63 up, so nextLong throws.
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        while (sc.hasNext()) {
            long n = sc.nextLong();
            long a = 1, b = 2;
            while (b > 0 && b < n) {
                long c = a + b;
                a = b;
                b = c;
            }
            System.out.println(b == n ? "No" : "Yes");
        }
    }
}
