/** What the server's APIs and console share: guarded routes, logins, errors, and audited changes to runs. */
@NullMarked
package dev.ladle.app.http;

import org.jspecify.annotations.NullMarked;
