/** Reads files over HTTP and HTTPS. */
package dev.sluice.http;
