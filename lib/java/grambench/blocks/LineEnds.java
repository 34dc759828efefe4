package grambench.blocks;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** Counts LF, CRLF and CR, eight bytes at a time, since it sees all of the input. */
final class LineEnds {
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7f * ONES;

  int count;
  private byte last;
  // Java's quick compiler reads an array several times faster than a buffer.
  private final long[] words = new long[512];

  boolean atEndOfLine() {
    return last == '\n' || last == '\r';
  }

  /** Takes the next bytes of the text. */
  void add(byte[] bytes, int from, int size) {
    LongBuffer whole =
        ByteBuffer.wrap(bytes, from, size).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    while (whole.hasRemaining()) {
      int taken = Math.min(words.length, whole.remaining());
      whole.get(words, 0, taken);
      addWords(taken);
    }
    for (int at = from + size - size % Long.BYTES; at < from + size; at++) {
      if (bytes[at] == '\r' || (bytes[at] == '\n' && last != '\r')) {
        count++;
      }
      last = bytes[at];
    }
  }

  private void addWords(int size) {
    long afterReturn = last == '\r' ? 1 : 0;
    long found = 0;
    for (int at = 0; at < size; at++) {
      long returns = zeroBytes(words[at] ^ '\r' * ONES);
      long feeds = zeroBytes(words[at] ^ '\n' * ONES) & ~(returns << 8 | afterReturn);
      found += (returns | feeds) * ONES >>> 56; // the top byte is the sum of all eight
      afterReturn = returns >>> 56;
    }
    count += (int) found;
    last = (byte) (words[size - 1] >>> 56);
  }

  /** Each byte of the result is 1 where that of the word is 0, and else 0. */
  private static long zeroBytes(long word) {
    return ~((word & LOW_BITS) + LOW_BITS | word) >>> 7 & ONES;
  }
}
