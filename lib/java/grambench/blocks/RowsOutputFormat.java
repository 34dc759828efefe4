package grambench.blocks;

import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RecordWriter;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextOutputFormat;
import org.apache.hadoop.util.Progressable;

/** Writes typed-bytes strings as they are. Hadoop's own format decodes and encodes them again. */
public class RowsOutputFormat extends TextOutputFormat<Object, Object> {
  private static final int HEADER_BYTES = 5; // the type and the size

  @Override
  public RecordWriter<Object, Object> getRecordWriter(
      FileSystem ignored, JobConf job, String name, Progressable progress) throws IOException {
    RecordWriter<Object, Object> lines = super.getRecordWriter(ignored, job, name, progress);
    return new RecordWriter<Object, Object>() {
      private final Text rows = new Text();
      private final Text lastCount = new Text();

      @Override
      public void write(Object key, Object value) throws IOException {
        copy((BytesWritable) key, rows);
        copy((BytesWritable) value, lastCount);
        lines.write(rows, lastCount);
      }

      @Override
      public void close(Reporter reporter) throws IOException {
        lines.close(reporter);
      }
    };
  }

  private static void copy(BytesWritable typed, Text text) {
    text.set(typed.getBytes(), HEADER_BYTES, typed.getLength() - HEADER_BYTES);
  }
}
