// Mistake: the array has 100000 cells, but the positions run from 0 to 100000.
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner scanner = new Scanner(System.in);
        int n = scanner.nextInt();
        int k = scanner.nextInt();
        int[] dist = new int[100000];
        Arrays.fill(dist, -1);
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        dist[n] = 0;
        queue.add(n);
        while (dist[k] == -1) {
            int x = queue.poll();
            for (int y : new int[] {x - 1, x + 1, x * 2}) {
                if (y >= 0 && y <= 100000 && dist[y] == -1) {
                    dist[y] = dist[x] + 1;
                    queue.add(y);
                }
            }
        }
        System.out.println(dist[k]);
    }
}
