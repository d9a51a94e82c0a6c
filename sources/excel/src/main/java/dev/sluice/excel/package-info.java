/** Reads Excel workbooks. */
package dev.sluice.excel;
