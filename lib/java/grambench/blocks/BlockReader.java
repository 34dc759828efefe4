package grambench.blocks;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.Counters.Counter;
import org.apache.hadoop.mapred.RecordReader;

/**
 * Reads a split in blocks: so many bytes, and then the rest of the line.
 *
 * <p>A split gets the lines that Hadoop's line reader would give it: those that start after its
 * first byte, up to one that starts just behind its last. Lines keep their ends, but for a block's
 * last, to which Streaming adds one. So an empty line may come or go at the end of a block.
 */
final class BlockReader implements RecordReader<LongWritable, Text> {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream in;
  private final long start;
  private final long end;
  private final byte[] buffer;
  private final Counter linesRead;
  private final LineEnds lineEnds = new LineEnds();
  private int used;
  private int filled;
  private long position; // in the file, of buffer[used]

  /** The stream stands at the split's start. */
  BlockReader(InputStream in, long start, long length, int blockBytes, Counter linesRead) {
    this.in = in;
    this.start = start;
    this.end = start + length;
    this.buffer = new byte[blockBytes];
    this.linesRead = linesRead;
    this.position = start;
  }

  @Override
  public boolean next(LongWritable offset, Text block) throws IOException {
    if (position == start && start > 0) {
      finishLine(null); // it belongs to the split before
    }
    if (position > end || !hasBytes()) {
      return false;
    }
    offset.set(position);
    block.clear();
    lineEnds.count = 0;
    long stop = Math.min(end, position + buffer.length);
    while (position < stop && hasBytes()) {
      take((int) Math.min(filled - used, stop - position), block);
    }
    finishLine(block);
    if (offset.get() == 0) {
      dropMark(block);
    }
    linesRead.increment(lineEnds.count);
    if (block.getLength() > 0 && !lineEnds.atEndOfLine()) {
      linesRead.increment(1); // a file's last line may have no end
    }
    return true;
  }

  /** Takes the rest of the line, and passes over its end: LF, CRLF or CR. */
  private void finishLine(Text block) throws IOException {
    while (hasBytes()) {
      int at = used;
      while (at < filled && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      take(at - used, block);
      if (at < filled) {
        boolean carriageReturn = buffer[at] == '\r';
        take(1, null);
        if (carriageReturn && hasBytes() && buffer[used] == '\n') {
          take(1, null);
        }
        return;
      }
    }
  }

  /** Moves on by so many bytes, and adds them to the block if there is one. */
  private void take(int count, Text block) {
    if (block != null) {
      block.append(buffer, used, count);
    }
    lineEnds.add(buffer, used, count);
    used += count;
    position += count;
  }

  private boolean hasBytes() throws IOException {
    if (used == filled) {
      used = 0;
      filled = Math.max(0, in.read(buffer));
    }
    return used < filled;
  }

  private static void dropMark(Text block) {
    int size = BYTE_ORDER_MARK.length;
    for (int i = 0; i < size; i++) {
      if (i == block.getLength() || block.getBytes()[i] != BYTE_ORDER_MARK[i]) {
        return;
      }
    }
    block.set(block.getBytes(), size, block.getLength() - size);
  }

  @Override
  public LongWritable createKey() {
    return new LongWritable();
  }

  @Override
  public Text createValue() {
    return new Text();
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public float getProgress() {
    return position >= end ? 1 : (position - start) / (float) (end - start);
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
