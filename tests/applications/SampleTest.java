import static org.junit.Assert.*;

import java.util.*;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class SampleTest {
    @Parameterized.Parameters public static List<Integer> sizes() { return List.of(0, 3); }
    @Parameterized.Parameter public int size;
    @Rule public final org.junit.rules.TemporaryFolder folder = new org.junit.rules.TemporaryFolder();

    @Test public void passes() throws Exception { assertTrue(folder.newFile().exists()); }
    @Test public void failsOnce() { assertEquals(List.of(), Collections.nCopies(size, "x")); }
    @Test(expected = NegativeArraySizeException.class) public void expects() { int[] unused = new int[-1 - size]; }
    @Test(timeout = 600_000) public void runsInAnotherThread() { assertNotEquals("main", Thread.currentThread().getName()); }
}
