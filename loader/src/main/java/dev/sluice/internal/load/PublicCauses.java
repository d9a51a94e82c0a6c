package dev.sluice.internal.load;

import dev.sluice.internal.base.Failure;
import dev.sluice.internal.db.DbError;
import dev.sluice.sink.SluiceException;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps internal exception classes out of the chains of causes that callers see. */
final class PublicCauses {
  private PublicCauses() {}

  /** Returns the exception itself if it can, so that a caller finds what its own code threw. */
  static @Nullable Throwable of(@Nullable Throwable thrown) {
    return of(thrown, identitySet());
  }

  private static @Nullable Throwable of(@Nullable Throwable thrown, Set<Throwable> seen) {
    if (thrown == null || isPublic(thrown)) {
      return thrown;
    }
    Throwable cause = seen.add(thrown) ? of(thrown.getCause(), seen) : null;
    if (thrown instanceof Failure || thrown instanceof DbError) {
      return cause;
    }
    var standIn = new SluiceException(String.valueOf(thrown.getMessage()), cause);
    standIn.setStackTrace(thrown.getStackTrace());
    return standIn;
  }

  static boolean isPublic(Throwable thrown) {
    return isPublic(thrown, identitySet());
  }

  private static boolean isPublic(@Nullable Throwable thrown, Set<Throwable> seen) {
    return thrown == null
        || !seen.add(thrown)
        || (!thrown.getClass().getName().startsWith("dev.sluice.internal.")
            && isPublic(thrown.getCause(), seen)
            && Arrays.stream(thrown.getSuppressed()).allMatch(other -> isPublic(other, seen)));
  }

  private static Set<Throwable> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }
}
