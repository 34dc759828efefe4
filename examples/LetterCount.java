import java.io.IOException;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Counts the letters a to z: {@code -i INPUT -o OUTPUT -r N [--no-in-mapper] [--no-combiner]}. */
public class LetterCount {
  /** Writes a 1 for each letter or, with in-mapper combining, each letter's sum at the end. */
  public static class Letters extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final long[] sums = new long[26];
    private boolean inMapper;

    @Override
    protected void setup(Context context) {
      inMapper = context.getConfiguration().getBoolean("letters.in-mapper", true);
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      // NFKD parts a letter from its accent, so that an accented e counts as e.
      String letters = line.toString().replaceAll("\\P{L}", "");
      String plain = Normalizer.normalize(letters, Normalizer.Form.NFKD).toLowerCase(Locale.ROOT);
      for (char letter : plain.toCharArray()) {
        if (letter < 'a' || letter > 'z') {
          continue;
        }
        if (inMapper) {
          sums[letter - 'a']++;
        } else {
          context.write(new Text(String.valueOf(letter)), new LongWritable(1));
        }
      }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      for (char letter = 'a'; letter <= 'z'; letter++) {
        if (sums[letter - 'a'] > 0) {
          context.write(new Text(String.valueOf(letter)), new LongWritable(sums[letter - 'a']));
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    List<String> words = Arrays.asList(args);
    Configuration conf = new Configuration();
    conf.setBoolean("letters.in-mapper", !words.contains("--no-in-mapper"));
    Job job = Job.getInstance(conf, "letter count");
    job.setJarByClass(LetterCount.class);
    job.setMapperClass(Letters.class);
    if (!words.contains("--no-combiner")) {
      job.setCombinerClass(LongSumReducer.class);
    }
    job.setReducerClass(LongSumReducer.class);
    job.setNumReduceTasks(Integer.parseInt(args[words.indexOf("-r") + 1]));
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(LongWritable.class);
    FileInputFormat.addInputPath(job, new Path(args[words.indexOf("-i") + 1]));
    FileOutputFormat.setOutputPath(job, new Path(args[words.indexOf("-o") + 1]));
    System.exit(job.waitForCompletion(true) ? 0 : 1);
  }
}
