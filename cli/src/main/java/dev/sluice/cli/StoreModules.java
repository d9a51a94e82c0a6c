package dev.sluice.cli;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Locale;

/**
 * Loads a store whose jars are in a folder of {@code lib} that is named after its scheme. The AWS
 * SDK's three dozen are not on the class path, since every start would open them all. The shell
 * launcher adds them if it sees an address, but it does not look into argument files.
 */
final class StoreModules {
  private StoreModules() {}

  /** Makes the address's store known to this thread, and to those that it starts. */
  static void addFor(String address) {
    String scheme = address.substring(0, address.indexOf(':')).toLowerCase(Locale.ROOT);
    ClassLoader present = Thread.currentThread().getContextClassLoader();
    if (scheme.equals(present.getName())) {
      return;
    }
    try {
      // A class's own code source may be where the class-data archive was made.
      String classPath = System.getProperty("java.class.path");
      File own = new File(classPath.split(File.pathSeparator, -1)[0]).getAbsoluteFile();
      File[] jars = new File(own.getParentFile(), scheme).listFiles();
      if (jars != null) {
        URL[] places = new URL[jars.length];
        for (int index = 0; index < jars.length; index++) {
          places[index] = jars[index].toURI().toURL();
        }
        Thread.currentThread().setContextClassLoader(new URLClassLoader(scheme, places, present));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
