package dev.sluice.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.SequencedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the fields in folder names such as {@code day=2024-01-01}, as Hive writes them. */
public final class FolderFields {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ADDRESS = Pattern.compile("(?i)([a-z][a-z0-9]+)://[^/]*");
  private static final Pattern FOLDER = Pattern.compile("([^/\\\\]*)[/\\\\]");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  private FolderFields() {}

  /**
   * Returns each field's value by its name, from the outermost folder in, with null for NULL. Of
   * two folders with one name, the inner one counts.
   */
  public static SequencedMap<String, @Nullable String> of(Input input) {
    SequencedMap<String, @Nullable String> fields = new LinkedHashMap<>();
    for (String folder : foldersOf(input.name())) {
      int sign = folder.indexOf('=');
      if (sign > 0) {
        String value = folder.substring(sign + 1);
        fields.put(decode(folder.substring(0, sign)), value.equals(NULL) ? null : decode(value));
      }
    }
    return Collections.unmodifiableSequencedMap(fields);
  }

  /** Returns the folders that give fields, as a relative path that gives the same. */
  public static String pathOf(Input input) {
    return foldersOf(input.name()).stream()
        .filter(folder -> folder.indexOf('=') > 0)
        .map(folder -> folder.replace("/", "%2F").replace("\\", "%5C"))
        .collect(Collectors.joining(File.separator));
  }

  private static Deque<String> foldersOf(String name) {
    Deque<String> folders = new ArrayDeque<>();
    if (!name.contains("=") && !name.contains("%")) {
      return folders;
    }
    Matcher address = ADDRESS.matcher(name);
    boolean remote = address.lookingAt();
    // A web address has escapes of its own, on top of those in the folder's name.
    boolean web = remote && address.group(1).toLowerCase(Locale.ROOT).startsWith("http");
    String path = remote ? name.substring(address.end()) : name;
    Matcher next = FOLDER.matcher(web ? path.split("[?#]", 2)[0] : path);
    while (next.find()) {
      String folder = web ? decode(next.group(1)) : next.group(1);
      if (folder.equals("..")) {
        folders.pollLast();
      } else if (!folder.isEmpty() && !folder.equals(".")) {
        boolean archive = folder.contains("=") && isArchive(path.substring(0, next.end(1)), remote);
        folders.add(archive ? "" : folder);
      }
    }
    return folders;
  }

  /** An archive stands in its entries' names as a folder does. */
  private static boolean isArchive(String path, boolean remote) {
    return remote ? path.toLowerCase(Locale.ROOT).endsWith(".zip") : new File(path).isFile();
  }

  /** A plus sign is itself, and so is a percent sign that begins no escape of UTF-8. */
  private static String decode(String text) {
    return ESCAPES.matcher(text).replaceAll(run -> Matcher.quoteReplacement(unescape(run.group())));
  }

  private static String unescape(String escapes) {
    try {
      byte[] bytes = HexFormat.of().withPrefix("%").parseHex(escapes);
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException _) {
      return escapes;
    }
  }
}
