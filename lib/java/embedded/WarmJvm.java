package embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.streaming.StreamJob;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs one Streaming job after another. Each line of standard input names the log of a job, whose
 * arguments are in the file LOG.arguments, each ended by NUL. The answer is a line with its exit
 * code.
 */
public final class WarmJvm {
  private static volatile OutputStream log = System.err;
  private static volatile int code;

  private WarmJvm() {}

  /** Log4j keeps the stream that it saw first, so all jobs write through this one. */
  private static final class CurrentLog extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      log.write(b);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      log.write(bytes, start, length);
    }
  }

  public static void main(String[] unused) throws Exception {
    PrintStream answers = System.out;
    PrintStream idle = System.err;
    System.setErr(new PrintStream(new CurrentLog(), true, "UTF-8"));
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String path = requests.readLine(); path != null; path = requests.readLine()) {
      String arguments = new String(Files.readAllBytes(Paths.get(path + ".arguments")), UTF_8);
      try (OutputStream file = new FileOutputStream(path)) {
        log = file;
        // Hadoop leaves a job's class loader on its thread.
        Thread job = new Thread(() -> run(arguments.split("\0")), "main");
        job.start();
        job.join();
        log = idle;
      }
      FileSystem.closeAll(); // or the next job would get this one's block size
      answers.println("exit " + code);
    }
    System.exit(0);
  }

  private static void run(String[] arguments) {
    code = 1;
    try {
      code = ToolRunner.run(new StreamJob(), arguments);
    } catch (Exception error) {
      error.printStackTrace();
    }
  }
}
