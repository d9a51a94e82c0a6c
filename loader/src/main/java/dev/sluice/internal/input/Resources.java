package dev.sluice.internal.input;

import dev.sluice.internal.base.Failure;
import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds files on the class path. */
public final class Resources {
  private Resources() {}

  /** Returns the resource, or for a folder all those below it, in name order. */
  public static List<Input> at(String name, ClassLoader classes) {
    try {
      URL url = find(name, classes);
      List<String> below = namesBelow(url);
      if (below == null) {
        return List.of(inputOf(name, url));
      }
      List<Input> files = new ArrayList<>();
      for (String relative : below.stream().filter(Inputs::isData).sorted().toList()) {
        String path = name.replaceFirst("/*$", "/") + relative;
        files.add(inputOf(path, find(path, classes)));
      }
      return List.copyOf(files);
    } catch (IOException e) {
      throw Failure.of("Cannot read " + name, e);
    }
  }

  private static URL find(String name, ClassLoader classes) throws IOException {
    URL url = classes.getResource(name.replaceFirst("^/", ""));
    if (url == null) {
      throw new IOException("it is not on the class path");
    }
    return url;
  }

  private static Input inputOf(String name, URL url) throws IOException {
    URLConnection connection = url.openConnection();
    // Asking for the length may open the resource.
    connection.getInputStream().close();
    return new Input(
        name, url.toString(), connection.getContentLengthLong(), true, url::openStream);
  }

  /** Returns null unless it is a folder. */
  private static @Nullable List<String> namesBelow(URL url) throws IOException {
    if (url.openConnection() instanceof JarURLConnection jar) {
      String folder = jar.getJarEntry().getName();
      return !jar.getJarEntry().isDirectory()
          ? null
          : jar.getJarFile().stream()
              .filter(entry -> !entry.isDirectory() && entry.getName().startsWith(folder))
              .map(entry -> entry.getName().substring(folder.length()))
              .toList();
    }
    Path path = url.getProtocol().equals("file") ? Path.of(URI.create(url.toString())) : null;
    if (path == null || !Files.isDirectory(path)) {
      return null;
    }
    try (Stream<Path> all = Files.walk(path)) {
      return all.filter(Files::isRegularFile)
          .map(file -> path.relativize(file).toString().replace(File.separatorChar, '/'))
          .toList();
    }
  }
}
