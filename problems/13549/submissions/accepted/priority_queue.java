// Dijkstra's algorithm with a PriorityQueue of nodes.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.PriorityQueue;
import java.util.StringTokenizer;

class Main {
    static final int MAX = 100000;
    static final int[] dist = new int[MAX + 1];
    static final PriorityQueue<Node> queue = new PriorityQueue<>();

    static class Node implements Comparable<Node> {
        final int x;
        final int time;

        Node(int x, int time) {
            this.x = x;
            this.time = time;
        }

        @Override
        public int compareTo(Node other) {
            return Integer.compare(time, other.time);
        }
    }

    static void relax(int x, int time) {
        if (x >= 0 && x <= MAX && time < dist[x]) {
            dist[x] = time;
            queue.add(new Node(x, time));
        }
    }

    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer st = new StringTokenizer(reader.readLine());
        int n = Integer.parseInt(st.nextToken());
        int k = Integer.parseInt(st.nextToken());
        Arrays.fill(dist, Integer.MAX_VALUE);
        relax(n, 0);
        while (queue.peek().x != k) {
            Node node = queue.poll();
            relax(node.x * 2, node.time);
            relax(node.x - 1, node.time + 1);
            relax(node.x + 1, node.time + 1);
        }
        System.out.println(dist[k]);
    }
}
