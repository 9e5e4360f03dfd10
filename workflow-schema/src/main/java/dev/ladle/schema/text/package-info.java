/** Ways of writing words and named values as text, which definitions and actions share. */
@NullMarked
package dev.ladle.schema.text;

import org.jspecify.annotations.NullMarked;
