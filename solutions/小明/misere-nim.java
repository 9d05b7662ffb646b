// Expected verdict: AC.
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

public class Main {
    static StreamTokenizer tokens = new StreamTokenizer(new InputStreamReader(new BufferedInputStream(System.in)));

    static int next() throws IOException {
        tokens.nextToken();
        return (int) tokens.nval;
    }

    public static void main(String[] args) throws IOException {
        StringBuilder answers = new StringBuilder();
        for (int t = next(); t > 0; t--) {
            int xor = 0;
            boolean allOnes = true;
            for (int m = next(); m > 0; m--) {
                int size = next();
                xor ^= size;
                allOnes &= size == 1;
            }
            // 每堆都只有一颗时，胜负与普通尼姆博弈相反
            answers.append(allOnes == (xor == 0) ? "Yougth\n" : "Hrdv\n");
        }
        System.out.print(answers);
    }
}
