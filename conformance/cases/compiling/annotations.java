// §3.15: annotations reach reflection through their attributes.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

class Main {
    @Retention(RetentionPolicy.RUNTIME) @Inherited
    @interface Tag { String value() default "plain"; int[] sizes() default {}; Class<?> type() default Object.class; ElementType kind() default ElementType.TYPE; }
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Checked { long value(); }
    @interface Invisible {}

    @Tag(value = "base", sizes = {1, 2}, type = int[].class) @Invisible
    static class Base {
        @Tag(kind = ElementType.FIELD) @Checked(9) String field;
        @Tag void method(int plain, @Tag("second") int tagged) {}
    }
    static class Derived extends Base {}

    static void show(Tag tag) {
        System.out.println(tag.value() + Arrays.toString(tag.sizes()) + tag.type().getName() + " " + tag.kind());
    }

    public static void main(String[] args) throws Exception {
        show(Derived.class.getAnnotation(Tag.class));
        System.out.println(Base.class.getAnnotations().length + " " + Derived.class.getDeclaredAnnotations().length);
        Field field = Base.class.getDeclaredField("field");
        show(field.getAnnotation(Tag.class));
        System.out.println(field.getAnnotatedType().getAnnotation(Checked.class).value());
        Method method = Base.class.getDeclaredMethod("method", int.class, int.class);
        show(method.getAnnotation(Tag.class));
        show((Tag) method.getParameterAnnotations()[1][0]);
        System.out.println(Tag.class.getMethod("value").getDefaultValue());
    }
}
