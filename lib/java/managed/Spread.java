package managed;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Copies a local file or folder into HDFS, with the same number of bytes on each worker.
 *
 * <p>HDFS itself places blocks at random, which evens out only over many blocks. Here each file
 * goes to the emptiest worker. One that would overfill it is cut into as many blocks as there are
 * workers.
 */
public final class Spread extends Configured implements Tool {
  private static final double FULLEST = 1.05; // of an even share; each cut costs a stock job a map
  private static final long CHECKSUM_BYTES = 512; // a block's size must be a multiple of this

  private final Map<File, Path> targets = new HashMap<>();
  private final List<Worker> workers = new ArrayList<>();
  private final byte[] buffer = new byte[1 << 20];
  private DistributedFileSystem hdfs;

  private static final class Worker {
    InetSocketAddress address;
    long bytes;
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new Spread(), arguments));
  }

  @Override
  public int run(String[] arguments) throws IOException {
    hdfs = (DistributedFileSystem) FileSystem.get(getConf());
    for (DatanodeInfo node : hdfs.getDataNodeStats(DatanodeReportType.LIVE)) {
      Worker worker = new Worker();
      worker.address = NetUtils.createSocketAddr(node.getXferAddr());
      workers.add(worker);
    }
    find(new File(arguments[0]), new Path(arguments[1]));
    List<File> files = new ArrayList<>(targets.keySet());
    files.sort(Comparator.comparingLong(File::length).reversed().thenComparing(File::getPath));
    long share = files.stream().mapToLong(File::length).sum() / workers.size();
    for (File file : files) {
      long emptiest = workers.stream().mapToLong(worker -> worker.bytes).min().getAsLong();
      copy(file, emptiest + file.length() > FULLEST * share ? workers.size() : 1);
    }
    return 0;
  }

  private void find(File local, Path target) throws IOException {
    if (!local.isDirectory()) {
      targets.put(local, target);
      return;
    }
    hdfs.mkdirs(target);
    for (File inside : local.listFiles()) {
      find(inside, new Path(target, inside.getName()));
    }
  }

  /** Only a whole file can ask for a worker, so each block is a file until they are joined. */
  private void copy(File file, int blocks) throws IOException {
    long blockBytes = (file.length() / blocks / CHECKSUM_BYTES + 1) * CHECKSUM_BYTES;
    Path target = targets.get(file);
    List<Path> later = new ArrayList<>();
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      writeBlock(in, blockBytes, target);
      while (in.getFilePointer() < in.length()) {
        Path block = new Path(target.getParent(), ".grambench-block-" + later.size());
        writeBlock(in, blockBytes, block);
        later.add(block);
      }
    }
    if (!later.isEmpty()) {
      hdfs.concat(target, later.toArray(new Path[0]));
    }
  }

  private void writeBlock(RandomAccessFile in, long blockBytes, Path target) throws IOException {
    workers.sort(Comparator.comparingLong(worker -> worker.bytes));
    long left = Math.min(blockBytes, in.length() - in.getFilePointer());
    workers.get(0).bytes += left;
    InetSocketAddress[] emptiestFirst =
        workers.stream().map(worker -> worker.address).toArray(InetSocketAddress[]::new);
    try (OutputStream out =
        hdfs.createFile(target).blockSize(blockBytes).favoredNodes(emptiestFirst).build()) {
      while (left > 0) {
        int size = (int) Math.min(left, buffer.length);
        in.readFully(buffer, 0, size);
        out.write(buffer, 0, size);
        left -= size;
      }
    }
  }
}
