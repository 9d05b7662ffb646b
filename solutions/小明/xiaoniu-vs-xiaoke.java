// Expected verdict: AC.
package practice.games;

import java.util.Scanner;

/** 小牛对战小客：环形取石子。 */
public class StoneCircle {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        // 有多组数据，一直读到文件末尾
        while (input.hasNextInt()) {
            System.out.println(winner(input.nextInt()));
        }
        input.close();
    }

    private static String winner(int stones) {
        // 不超过两颗，小牛一次拿光；再多的话，小客把剩下的分成一样长的两段，然后照着小牛拿
        return stones <= 2 ? "XiaoNiu" : "XiaoKe";
    }
}
