// Expected verdict: AC.
import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int t = in.nextInt(); t > 0; t--) {
            long x = 0;
            for (int n = in.nextInt(); n > 0; n--) {
                long size = in.nextLong();
                long cap = in.nextLong();
                x ^= size % (cap + 1);
            }
            System.out.println(x == 0 ? "Lose" : "Win");
        }
    }
}
