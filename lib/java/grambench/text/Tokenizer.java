package grambench.text;

import java.io.IOException;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/** Cuts text into tokens: words, their single characters, or whatever white space separates. */
final class Tokenizer {
  private enum Kind {
    WORDS,
    CHARS,
    WHITESPACE
  }

  // An apostrophe, and the two joiners that Persian and the Indic scripts spell with.
  private static final int BYTE_ORDER_MARK = 0xFEFF;
  private static final String JOINERS = "'\u200C\u200D";

  private final Kind kind;
  private final boolean keepCase;

  Tokenizer(Configuration conf) {
    kind = Kind.valueOf(conf.get("grambench.tokens", "words").toUpperCase(Locale.ROOT));
    keepCase = conf.getBoolean("grambench.keep_case", false);
  }

  void forEach(String written, Sink<String> sink) throws IOException, InterruptedException {
    String text = Spelling.normalise(written, keepCase, kind != Kind.WHITESPACE);
    if (kind == Kind.WORDS) {
      text = text.replace('’', '\'');
    }
    int start = 0;
    while (start < text.length()) {
      int c = text.codePointAt(start);
      int end = start + Character.charCount(c);
      if (isInToken(c)) {
        end = kind == Kind.CHARS ? end : endOfToken(text, end);
        sink.accept(text.substring(start, end));
      }
      start = end;
    }
  }

  private int endOfToken(String text, int end) {
    while (end < text.length()) {
      int c = text.codePointAt(end);
      if (!isInToken(c) && !joins(text, end)) {
        break;
      }
      end += Character.charCount(c);
    }
    return end;
  }

  /** Whether the word goes on across this character, as "don't" does. */
  private boolean joins(String text, int i) {
    return JOINERS.indexOf(text.charAt(i)) >= 0
        && i + 1 < text.length()
        && isInToken(text.codePointAt(i + 1));
  }

  private boolean isInToken(int c) {
    if (c >= 'a' && c <= 'z') {
      return true;
    }
    if (kind == Kind.WHITESPACE) {
      return !Character.isSpaceChar(c) && !Character.isISOControl(c) && c != BYTE_ORDER_MARK;
    }
    // Java numbers the categories of letters, marks and digits (L, M and N) from 1 to 11.
    int category = Character.getType(c);
    return category >= Character.UPPERCASE_LETTER && category <= Character.OTHER_NUMBER;
  }
}
