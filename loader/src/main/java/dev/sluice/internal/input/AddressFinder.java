package dev.sluice.internal.input;

import java.util.List;
import java.util.function.Supplier;

/** Finds the inputs at addresses. */
public interface AddressFinder {
  /** Every address is added before the inputs of any are asked for. */
  Supplier<List<Input>> add(String address, ClassLoader modules);
}
