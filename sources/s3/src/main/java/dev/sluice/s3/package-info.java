/** Reads objects from S3. */
package dev.sluice.s3;
