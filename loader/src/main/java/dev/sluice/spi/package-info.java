/**
 * What a module implements to add a format or a store. The loader finds it through ServiceLoader.
 */
package dev.sluice.spi;
