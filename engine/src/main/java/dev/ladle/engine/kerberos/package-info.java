/** Logs in to Kerberos, from a keytab or a ticket cache, and stays logged in. */
@NullMarked
package dev.ladle.engine.kerberos;

import org.jspecify.annotations.NullMarked;
