package dev.sluice.excel;

import static java.nio.charset.StandardCharsets.UTF_16BE;

import java.io.IOException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a cell, as a workbook stores it. */
final class CellText {
  /** Stands for a character that XML cannot hold. Half of a surrogate pair is no character. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "_x((?i:d[89ab]\\p{XDigit}{2}__xd[c-f]\\p{XDigit}{2}|(?!d[89a-f])\\p{XDigit}{4}))_");

  private CellText() {}

  /** Reads an element that holds plain text or formatted runs. Phonetic guides are left out. */
  static String read(XmlPart xml) throws IOException {
    String first = "";
    StringBuilder whole = null;
    for (int own = xml.depth(); xml.nextChild(own); ) {
      if (xml.name().equals("t") || (xml.name().equals("r") && xml.nextChild(own + 1, "t"))) {
        String run = unescape(xml.text());
        if (first.isEmpty()) {
          first = run;
        } else {
          whole = (whole == null ? new StringBuilder(first) : whole).append(run);
          if (whole.length() > XmlPart.LONGEST_TEXT) {
            throw xml.tooLong();
          }
        }
      }
    }
    return whole == null ? first : whole.toString();
  }

  static String unescape(String text) {
    return text.contains("_x")
        ? ESCAPE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(decode(found.group(1))))
        : text;
  }

  private static String decode(String codes) {
    return new String(HexFormat.of().parseHex(codes.replaceFirst("(?i)__x", "")), UTF_16BE);
  }
}
