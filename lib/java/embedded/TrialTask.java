package embedded;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URLClassLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MROutputFiles;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;

/**
 * Does to a task of the embedded runner what a cluster may do to it. It stands in for the class
 * that names a task's files, since Hadoop hands that one the task's configuration just before the
 * start.
 */
public class TrialTask extends MROutputFiles {
  @Override
  public void setConf(Configuration conf) {
    super.setConf(conf);
    if (conf.get("grambench.trial.combiner", "").equals("never")) {
      conf.unset("mapred.combiner.class");
      conf.unset(MRJobConfig.COMBINE_CLASS_ATTR);
    }
    if (conf.getBoolean("grambench.trial.retry", false)) {
      TaskAttemptID id = TaskAttemptID.forName(conf.get(MRJobConfig.TASK_ATTEMPT_ID));
      if (id.toString().endsWith("_m_000000_0")) {
        loseAnAttempt(new JobConf(conf), new TaskAttemptID(id.getTaskID(), 1));
      }
      conf.setClassLoader(anew(conf.getClassLoader()));
    }
  }

  /** The user's classes with fresh static fields, as in a JVM of the task's own. */
  private static ClassLoader anew(ClassLoader loader) {
    if (loader == TrialTask.class.getClassLoader() || !(loader instanceof URLClassLoader)) {
      return loader;
    }
    return new URLClassLoader(((URLClassLoader) loader).getURLs(), anew(loader.getParent()));
  }

  /** The embedded runner never tries a task again, so we run it once more, and drop its output. */
  private void loseAnAttempt(JobConf conf, TaskAttemptID id) {
    try {
      Path submitted = new Path(conf.get(MRJobConfig.MAPREDUCE_JOB_DIR));
      TaskSplitMetaInfo[] splits =
          SplitMetaInfoReader.readSplitMetaInfo(
              id.getJobID(), FileSystem.getLocal(conf), conf, submitted);
      conf.set(FileOutputFormat.OUTDIR, new Path(submitted, "lost").toString());
      MapTask task = new MapTask(submitted + "/job.xml", id, 0, splits[0].getSplitIndex(), 1);
      task.localizeConfiguration(conf);
      task.setConf(conf);
      task.run(conf, nobody());
      removeAll();
    } catch (IOException | ClassNotFoundException | InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }

  /** A master that agrees to everything, and keeps no counters. */
  private static TaskUmbilicalProtocol nobody() {
    AMFeedback found = new AMFeedback();
    found.setTaskFound(true);
    return (TaskUmbilicalProtocol)
        Proxy.newProxyInstance(
            TrialTask.class.getClassLoader(),
            new Class<?>[] {TaskUmbilicalProtocol.class},
            (proxy, method, arguments) -> {
              if (method.getReturnType() == AMFeedback.class) {
                return found;
              }
              return method.getReturnType() == boolean.class ? Boolean.TRUE : null;
            });
  }
}
