// BFS one level a second; a point reached at time t can be reached again at t + 2.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.StringTokenizer;

class Main {
    static final int MAX = 500000;

    static int search(int n, int k) {
        boolean[][] visited = new boolean[2][MAX + 1];
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        visited[0][n] = true;
        queue.add(n);
        for (int time = 0; k <= MAX; time++, k += time) {
            if (visited[time % 2][k]) return time;
            boolean[] seen = visited[(time + 1) % 2];
            for (int size = queue.size(); size > 0; size--) {
                int x = queue.poll();
                for (int y : new int[] {x - 1, x + 1, x * 2}) {
                    if (y >= 0 && y <= MAX && !seen[y]) {
                        seen[y] = true;
                        queue.add(y);
                    }
                }
            }
        }
        return -1;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer st = new StringTokenizer(reader.readLine());
        int n = Integer.parseInt(st.nextToken());
        int k = Integer.parseInt(st.nextToken());
        System.out.println(search(n, k));
    }
}
