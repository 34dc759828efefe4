package embedded;

import java.io.IOException;
import java.util.Comparator;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.IFile;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Merger;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.reduce.Shuffle;

/**
 * Hadoop's shuffle, with what it leaves open decided: the order of values, and a last combining.
 */
public class TrialShuffle<K, V> extends Shuffle<K, V> {
  private Context<K, V> context;

  @Override
  @SuppressWarnings({"rawtypes", "unchecked"}) // as Hadoop declares it
  public void init(Context context) {
    super.init(context);
    this.context = context;
  }

  @Override
  public RawKeyValueIterator run() throws IOException, InterruptedException {
    JobConf job = context.getJobConf();
    RawKeyValueIterator records = super.run();
    if (job.get("grambench.trial.combiner", "").equals("repeatedly")) {
      records = combined(records, job);
    }
    Comparator<OrderedValues.Pair> order = OrderedValues.BY_BYTES;
    if (job.getBoolean("grambench.trial.descending", false)) {
      order = order.reversed();
    }
    return new OrderedValues(records, job.getOutputKeyComparator(), order);
  }

  /** As when a reducer runs short of memory, and merges the maps' outputs onto its disk. */
  @SuppressWarnings("unchecked")
  private RawKeyValueIterator combined(RawKeyValueIterator records, JobConf job)
      throws IOException, InterruptedException {
    Class<K> keys = (Class<K>) job.getMapOutputKeyClass();
    Class<V> values = (Class<V>) job.getMapOutputValueClass();
    FileSystem disk = context.getLocalFS();
    Path file = context.getLocalDirAllocator().getLocalPathForWrite("output/combined", job);
    try (FSDataOutputStream out = disk.create(file)) {
      Task.CombinerRunner<K, V> combiner =
          Task.CombinerRunner.create(
              job,
              TaskAttemptID.downgrade(context.getReduceId()),
              context.getReduceCombineInputCounter(),
              (Task.TaskReporter) context.getReporter(),
              null);
      if (combiner == null) {
        return records;
      }
      IFile.Writer<K, V> writer = new IFile.Writer<>(job, out, keys, values, null, null);
      Task.CombineOutputCollector<K, V> collector =
          new Task.CombineOutputCollector<>(
              new Counters().findCounter("trial", "combined"), context.getReporter(), job);
      collector.setWriter(writer);
      combiner.combine(records, collector);
      writer.close();
    } catch (ClassNotFoundException error) {
      throw new IOException(error);
    }
    return Merger.merge(
        job,
        disk,
        keys,
        values,
        null,
        new Path[] {file},
        true,
        10,
        file.getParent(),
        job.getOutputKeyComparator(),
        context.getReporter(),
        null,
        null,
        null);
  }
}
