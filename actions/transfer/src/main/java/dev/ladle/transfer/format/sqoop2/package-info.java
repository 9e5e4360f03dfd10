/** The records of Sqoop 1.99.3, in text files and SequenceFiles. */
@NullMarked
package dev.ladle.transfer.format.sqoop2;

import org.jspecify.annotations.NullMarked;
