package embedded;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.util.Progress;

/** Sorted records, in which those that the job's own order holds equal get an order of ours. */
final class OrderedValues implements RawKeyValueIterator {
  static final Comparator<Pair> BY_BYTES =
      Comparator.<Pair, byte[]>comparing(pair -> pair.value, OrderedValues::compare)
          .thenComparing(pair -> pair.key, OrderedValues::compare);
  private static final int MOST_AT_ONCE = 1_000_000;

  static final class Pair {
    byte[] key;
    byte[] value;
  }

  private final RawKeyValueIterator records;
  private final RawComparator<?> keys;
  private final Comparator<Pair> order;
  private final DataInputBuffer key = new DataInputBuffer();
  private final DataInputBuffer value = new DataInputBuffer();
  private Iterator<Pair> equals = Collections.emptyIterator();
  private Pair ahead;

  OrderedValues(RawKeyValueIterator records, RawComparator<?> keys, Comparator<Pair> order)
      throws IOException {
    this.records = records;
    this.keys = keys;
    this.order = order;
    ahead = read();
  }

  @Override
  public boolean next() throws IOException {
    if (!equals.hasNext()) {
      if (ahead == null) {
        return false;
      }
      equals = readEquals().iterator();
    }
    Pair pair = equals.next();
    key.reset(pair.key, pair.key.length);
    value.reset(pair.value, pair.value.length);
    return true;
  }

  private List<Pair> readEquals() throws IOException {
    List<Pair> found = new ArrayList<>();
    byte[] first = ahead.key;
    do {
      found.add(ahead);
      ahead = read();
    } while (ahead != null
        && found.size() < MOST_AT_ONCE
        && keys.compare(first, 0, first.length, ahead.key, 0, ahead.key.length) == 0);
    found.sort(order);
    return found;
  }

  private Pair read() throws IOException {
    if (!records.next()) {
      return null;
    }
    Pair pair = new Pair();
    pair.key = copy(records.getKey());
    pair.value = copy(records.getValue());
    return pair;
  }

  private static byte[] copy(DataInputBuffer buffer) {
    return Arrays.copyOfRange(buffer.getData(), buffer.getPosition(), buffer.getLength());
  }

  private static int compare(byte[] one, byte[] other) {
    return WritableComparator.compareBytes(one, 0, one.length, other, 0, other.length);
  }

  @Override
  public DataInputBuffer getKey() {
    return key;
  }

  @Override
  public DataInputBuffer getValue() {
    return value;
  }

  @Override
  public void close() throws IOException {
    records.close();
  }

  @Override
  public Progress getProgress() {
    return records.getProgress();
  }
}
