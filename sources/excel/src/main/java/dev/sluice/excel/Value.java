package dev.sluice.excel;

import dev.sluice.spi.WorkbookReader.CellType;

/** What a cell holds, wherever it is. */
record Value(CellType type, String text) {}
