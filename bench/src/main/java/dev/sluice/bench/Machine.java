package dev.sluice.bench;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;

/** What the operating system tells about the hardware and its processes. */
final class Machine {
  static final int CORES = Runtime.getRuntime().availableProcessors();

  private static final double TICKS_PER_SECOND = 100;

  private Machine() {}

  static String describe() throws IOException {
    Path info = Path.of("/proc/cpuinfo");
    String model = System.getProperty("os.arch");
    if (Files.exists(info)) {
      model =
          Files.readAllLines(info).stream()
              .filter(line -> line.startsWith("model name"))
              .map(line -> line.substring(line.indexOf(':') + 1).strip())
              .findFirst()
              .orElse(model);
    }
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return "Hardware: %d cores (%s), %.0f GiB of memory; %s, Java %s"
        .formatted(CORES, model, memory / 0x1p30, System.getProperty("os.name"), Runtime.version());
  }

  /** CPU seconds of a process and its children, both running and ended. */
  static OptionalDouble cpuSeconds(ProcessHandle parent) {
    if (!Files.exists(stat(parent))) {
      return OptionalDouble.empty();
    }
    // A child's time moves to its parent when it ends: count again if one did meanwhile.
    long own;
    long children;
    do {
      own = ticks(parent);
      children = parent.children().mapToLong(Machine::ticks).sum();
    } while (own != ticks(parent));
    return OptionalDouble.of((own + children) / TICKS_PER_SECOND);
  }

  private static long ticks(ProcessHandle process) {
    try {
      String stat = Files.readString(stat(process));
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      long ticks = 0;
      for (int field = 11; field <= 14; field++) { // utime, stime, cutime, cstime
        ticks += Long.parseLong(fields[field]);
      }
      return ticks;
    } catch (IOException ended) {
      return 0;
    }
  }

  private static Path stat(ProcessHandle process) {
    return Path.of("/proc", Long.toString(process.pid()), "stat");
  }
}
